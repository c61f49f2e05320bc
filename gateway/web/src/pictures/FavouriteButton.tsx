import { isSignedIn } from "../api/currentAccount";
import { useAction } from "../ui/useAction";
import { IconButton } from "../ui/IconButton";
import { changePile, favourites } from "./favourites";
import { text } from "./text";

export const HEART =
  "M12 20s-8-4.7-8-10.5A4.3 4.3 0 0 1 12 7.3a4.3 4.3 0 0 1 8 2.2C20 15.3 12 20 12 20z";

export function FavouriteButton({ picture }: { picture: string }) {
  const { run } = useAction();
  if (!isSignedIn()) return null;
  const isFavourite = favourites.value.has(picture);
  const change = isFavourite ? { remove: [picture] } : { add: [picture] };
  return (
    <span class="favourite-button">
      <IconButton
        icon={HEART}
        label={text.favourite}
        pressed={isFavourite}
        onClick={() => run(() => changePile("favourites", change))}
      />
    </span>
  );
}
